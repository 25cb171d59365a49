typedef enum { WALL, FLUID = 4 } Cell;
typedef struct { uchar kind; uint3 at; bool alive; Cell cell; } Site;
typedef struct { char tag; Site sites[2]; half weight; } Pair;
typedef struct { uchar type; double mass; float3 at; short history[33]; } Body;
typedef struct __attribute__((packed)) { uchar tag; int3 at; } Misaligned;
typedef struct __attribute__((packed)) { uchar tag; int count; } Packed;
