/// A point with a mass.
struct Body { float mass; float2 at; };
