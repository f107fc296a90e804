// Starts Swagger UI, which docs.html has loaded.

Reflect.get(window, 'SwaggerUIBundle')({
  url: 'openapi.yaml',
  dom_id: '#reference',
  deepLinking: true,
  tryItOutEnabled: true,
  validatorUrl: null, // the default is a service on another host
});
