/* A mesh as the lamp sees it, at the pose of each instance. */
GLSL(
layout(location = 0) in vec3 position;
layout(location = 5) in vec4 place;
layout(location = 6) in vec4 rotation;

void main() {
    gl_Position = vec4(shadow_point(place.xyz + rotate(rotation, position * place.w)) * 2.0 - 1.0, 1.0);
}
)
