typedef struct { uchar low; uint high; } Padded;
typedef union { Padded padded; uchar first; } Overlay;
typedef struct { uchar tag; union { uint bits; float value; }; } Tagged;
