// paint: the place on the lens, from -1 to 1. The reflection of a window slides across as the head turns.
uniform mat3 head;
uniform float glare;
uniform vec2 window_size;

void main() {
    vec2 from_window = abs(paint.xy + 1.5 * head[2].xy - 1.3 * lamp.xy) / window_size;
    float window = smoothstep(1.0, 0.9 - 0.8 * softness, max(from_window.x, from_window.y));
    emit(vec3(0.9, 0.95, 1.0) * sqrt(key + ambient), glare * (0.15 + 0.85 * window), false);
}
