// Particles in the unit cube, which is cut into `side` cells along each axis.

/// A point with a mass. Its coordinates are at least 0, and less than 1.
typedef struct {
    float x, y, z;
    float mass;
} Particle;

float3 position_of(Particle particle) {
    return (float3)(particle.x, particle.y, particle.z);
}

int3 coordinates_of(Particle particle, int side) {
    return convert_int3(position_of(particle) * (float)side);
}

uint cell_at(int x, int y, int z, int side) {
    return (z * side + y) * side + x;
}

/// Whether the particle is clear of the obstacle, which is a cube of width 0.5 in the middle.
bool is_clear(Particle particle) {
    return any(fabs(position_of(particle) - 0.5f) > 0.25f);
}

/// The number of the particle's cell.
uint cell_of(Particle particle, int side) {
    int3 at = coordinates_of(particle, side);
    return cell_at(at.x, at.y, at.z, side);
}

/// The mass around each particle. Another particle counts less with its distance, and not at all
/// from one cell's width on.
///
/// The particles are sorted by cell. Those of cell `c` lie from `starts[c]` up to `starts[c + 1]`.
/// @requires len(starts) >= side * side * side + 1
kernel void nearby_mass(int side, global const uint* starts, global const Particle* particles,
                        global float* restrict masses) {
    size_t i = get_global_id(0);
    float3 here = position_of(particles[i]);
    int3 at = coordinates_of(particles[i], side);
    // Oclgrind gets `min` and `max` of a vector and a scalar wrong, so both bounds are vectors.
    int3 low = max(at - 1, (int3)(0));
    int3 high = min(at + 1, (int3)(side - 1));
    float sum = 0.0f;
    for (int z = low.z; z <= high.z; z++) {
        for (int y = low.y; y <= high.y; y++) {
            // The cells of a row follow each other, so their particles do too.
            uint first = starts[cell_at(low.x, y, z, side)];
            uint end = starts[cell_at(high.x, y, z, side) + 1];
            for (uint j = first; j < end; j++) {
                float3 apart = (position_of(particles[j]) - here) * (float)side;
                sum += particles[j].mass * fmax(1.0f - dot(apart, apart), 0.0f);
            }
        }
    }
    masses[i] = sum;
}
