// A user's file. Its macros and names are the library's too, and must not disturb it.
#define GROUP 3
#define count 7
#define TILE (GROUP * count)

// The map x -> scale * x + shift. Composing two of them doesn't commute.
typedef struct {
    uint scale;
    uint shift;
    uchar steps;
} Value;

static uint combine(uint scale, uint x, uint shift) {
    return scale * x + shift;
}

Value compose(Value first, Value then) {
    Value both = {0};
    both.scale = first.scale * then.scale;
    both.shift = combine(then.scale, first.shift, then.shift);
    both.steps = first.steps + then.steps;
    return both;
}

Value step_of(ushort seed) {
    Value map = {2 * seed + 1, seed + TILE, 1};
    return map;
}

bool shifts_little(const Value* map) {
    return map->shift < 0x80000000U;
}

int lowest_bits(uint x) {
    return x & 0x300;
}

// So large that a usual group's tile doesn't fit in local memory.
typedef struct {
    ulong sums[12];
} Large;

Large add_large(Large left, Large right) {
    for (int at = 0; at < 12; at++) left.sums[at] += right.sums[at];
    return left;
}

typedef struct {
    int entries[200];
} Table;

int look_up(const Table* table, int at) {
    return table->entries[at];
}

int axpy(int a, int x, int y) {
    return (uint)a * x + y;
}

long mix_all(char a, long b, ushort c, int4 d, Value e, uchar f, float g, long h) {
    return a + b + c + d.w + e.shift + f + (long)g + h;
}

// The mass lies where the position has its gap.
typedef struct {
    union {
        float3 position;
        float4 with_mass;
    };
} Point;

Point add_points(Point left, Point right) {
    left.with_mass += right.with_mass;
    return left;
}

float3 add_vectors(float3 left, float3 right) {
    return left + right;
}

float4 lanes_of(const Point* point) {
    return point->with_mass;
}

bool has_mass(const Point* point) {
    return point->with_mass.w > 0;
}

typedef struct {
    uchar levels[3];
} Colour;

bool is_blue(Colour colour) {
    return colour.levels[2] > 127;
}
