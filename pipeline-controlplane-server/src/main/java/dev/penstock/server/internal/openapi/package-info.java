/** Describes all routes as OpenAPI. Start at {@code OpenApiDocument}. */
@NullMarked
package dev.penstock.server.internal.openapi;

import org.jspecify.annotations.NullMarked;
