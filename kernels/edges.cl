/// The luminance of `picture`, under a 3 x 3 binomial blur.
kernel void blur(read_only image2d_t picture, sampler_t edge, write_only image2d_t grey) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float sum = 0.0f;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float4 colour = read_imagef(picture, edge, at + (int2)(x, y));
            float weight = (2 - x * x) * (2 - y * y) / 16.0f;
            sum += weight * colour.w * dot(colour.xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
        }
    }
    write_imagef(grey, at, (float4)(sum));
}

/// The length of the Sobel gradient of `grey`.
kernel void sobel(read_only image2d_t grey, sampler_t edge, write_only image2d_t edges) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 gradient = 0.0f;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            gradient += read_imagef(grey, edge, at + (int2)(x, y)).x * (float2)(x * (2 - y * y), y * (2 - x * x));
        }
    }
    write_imagef(edges, at, (float4)(length(gradient)));
}
