// An element that is only moved. Types of one size and alignment share a build.
#pragma once

typedef struct {
    Word words[FOCAL_WORDS];
} Opaque;
