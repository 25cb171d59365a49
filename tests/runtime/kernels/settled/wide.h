#define SIDE 9
