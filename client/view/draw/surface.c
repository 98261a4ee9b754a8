#include "surface.h"

#include <string.h>

bool pass_sees_box(const Pass *pass, Vec3 low, Vec3 high) {
    vec3 box[2] = {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
    return glm_aabb_frustum(box, (vec4 *)pass->frustum);
}

void pass_bind_texture(TextureUnit unit, GLuint texture, GLuint sampler) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(unit, sampler);
}

void picture_to_screen(const Picture *picture, mat4 matrix) {
    /* Copied, since cglm wants its matrices aligned. */
    mat4 view, projection;
    memcpy(view, picture->view, sizeof view);
    memcpy(projection, picture->projection, sizeof projection);
    glm_mat4_mul(projection, view, matrix);
}

void pose_to_matrix(Pose pose, mat4 matrix) {
    Quat q = pose.rotation;
    versor rotation = {q.x, q.y, q.z, q.w};
    glm_quat_mat4(rotation, matrix);
    glm_vec3_copy((vec3){pose.position.x, pose.position.y, pose.position.z}, matrix[3]);
}

void surface_draw(const Pass *pass, const GpuMesh *mesh, const Material *material, mat4 model) {
    mat4 identity = GLM_MAT4_IDENTITY_INIT;
    if (!model)
        model = identity;
    vec3 own[2] = {{mesh->low.x, mesh->low.y, mesh->low.z},
                   {mesh->high.x, mesh->high.y, mesh->high.z}};
    vec3 placed[2];
    glm_aabb_transform(own, model, placed);
    if (!glm_aabb_frustum(placed, (vec4 *)pass->frustum))
        return;

    mat3 linear, normals;
    glm_mat4_pick3t(model, linear);
    glm_mat3_inv(linear, normals);
    Shader shader = material->shader;
    if (pass->quality.sketchy)
        shader = material->texture_matters ? SHADER_DISTANT : SHADER_SKETCH;
    Vec3 mean = shader == SHADER_SKETCH ? material->texture.mean : (Vec3){1, 1, 1};
    const GLint *uniforms = shaders_use(pass->shaders, shader);
    glUniformMatrix4fv(uniforms[UNIFORM_MODEL], 1, GL_FALSE, (const float *)model);
    glUniformMatrix3fv(uniforms[UNIFORM_MODEL_NORMAL], 1, GL_FALSE, (const float *)normals);
    glUniform3f(uniforms[UNIFORM_TINT], material->tint.x * mean.x, material->tint.y * mean.y,
                material->tint.z * mean.z);
    glUniform2f(uniforms[UNIFORM_UV_SCALE], 1 / material->tile.x, 1 / material->tile.y);
    glUniform1f(uniforms[UNIFORM_GLOSS], material->gloss);
    glUniform1f(uniforms[UNIFORM_SHINE], material->shine);
    pass_bind_texture(UNIT_PATTERN, material->texture.name, pass->filter);
    gpu_mesh_draw(mesh);
}
