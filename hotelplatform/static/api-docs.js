// No validator: it would send the document's address to another server.
SwaggerUIBundle({ url: "?json", dom_id: "#docs", validatorUrl: null, deepLinking: true, defaultModelsExpandDepth: 0 });
