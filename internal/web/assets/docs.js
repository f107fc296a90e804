// Starts Swagger UI, which docs.html has loaded.

/**
 * Moves each option's default into its description. Swagger UI would send them all, and they would conflict with the
 * options in an example's body.
 * @param {(spec: object) => unknown} update
 */
const withoutDefaults = (update) => (/** @type {any} */ spec) => {
  for (const parameter of Object.values(spec.components.parameters)) {
    if (parameter.schema.default === undefined) continue;
    parameter.description += ` The default is \`${parameter.schema.default}\`.`;
    delete parameter.schema.default;
  }
  return update(spec);
};

Reflect.get(window, 'SwaggerUIBundle')({
  url: 'openapi.yaml',
  dom_id: '#reference',
  deepLinking: true,
  tryItOutEnabled: true,
  plugins: [() => ({ statePlugins: { spec: { wrapActions: { updateJsonSpec: withoutDefaults } } } })],
  validatorUrl: null, // the default is a service on another host
});
