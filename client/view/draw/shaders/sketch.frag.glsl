/* For a software renderer in a hurry: the vertices have done all the work. */
GLSL(
in vec3 v_ambient;

out vec4 pixel;

void main() {
    pixel = vec4(v_ambient, 1.0);
}
)
