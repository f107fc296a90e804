// Starts Swagger UI, which docs.html has loaded.

/**
 * Moves each option's default into its description. Swagger UI would send them all, and they would conflict with the
 * options in an example's body.
 * @param {any} spec
 */
function describeDefaults(spec) {
  const inline = Object.values(spec.paths).flatMap((path) => path.post?.parameters ?? []);
  for (const parameter of [...Object.values(spec.components.parameters), ...inline]) {
    if (parameter.schema?.default === undefined) continue;
    parameter.description += ` The default is \`${parameter.schema.default}\`.`;
    delete parameter.schema.default;
  }
}

/**
 * Makes each field of a form start empty, where Swagger UI would fill it with the word "string".
 * @param {any} spec
 */
function emptyForms(spec) {
  for (const path of Object.values(spec.paths)) {
    const schema = path.post?.requestBody?.content['multipart/form-data']?.schema;
    const form = schema?.$ref ? spec.components.schemas[schema.$ref.split('/').at(-1)] : schema;
    for (const field of Object.values(form?.properties ?? {})) field.example = field.type === 'array' ? [] : '';
  }
}

/**
 * Leaves the empty fields out of a form.
 * @param {{body?: unknown}} request
 */
function withoutEmptyFields(request) {
  if (!(request.body instanceof FormData)) return request;
  const body = new FormData();
  for (const [name, value] of request.body) {
    if (value !== '') body.append(name, value);
  }
  return Object.assign(request, { body });
}

/** @param {{React: any}} system */
const plugin = ({ React }) => ({
  statePlugins: {
    spec: {
      wrapActions: {
        updateJsonSpec: (/** @type {Function} */ update) => (/** @type {object} */ spec) => {
          describeDefaults(spec);
          emptyForms(spec);
          return update(spec);
        },
      },
    },
  },
  wrapComponents: {
    // Swagger UI resolves an operation some time after it is opened. Until then, Execute would fail with "not found".
    execute: (/** @type {unknown} */ Execute) => (/** @type {any} */ props) =>
      props.operation.has('operationId') ? React.createElement(Execute, props) : null,
  },
});

Reflect.get(
  window,
  'SwaggerUIBundle',
)({
  url: 'openapi.yaml',
  dom_id: '#reference',
  deepLinking: true,
  tryItOutEnabled: true,
  plugins: [plugin],
  requestInterceptor: withoutEmptyFields,
  validatorUrl: null, // the default is a service on another host
});
