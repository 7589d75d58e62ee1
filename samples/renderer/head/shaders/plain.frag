uniform vec3 colour;
uniform float shine;

void main() {
    emit(lit(colour, normalize(normal), 1.0, shine), 1.0, false);
}
