typedef struct { uchar kind; real mass; index id; real pair[2]; } Particle;
