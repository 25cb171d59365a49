kernel void age(global state_type* states, settings_type settings) {
    size_t i = get_global_id(0);
    states[i].x += settings.by[1].y * settings.inner.global_;
    states[i].steps += settings.stride;
    states[i].flags[2] = 256;
}
