/** The REST API, and the OpenAPI document of all routes. */
@NullMarked
package dev.penstock.server.internal.rest;

import org.jspecify.annotations.NullMarked;
