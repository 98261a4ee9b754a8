GLSL(
void main() {}
)
