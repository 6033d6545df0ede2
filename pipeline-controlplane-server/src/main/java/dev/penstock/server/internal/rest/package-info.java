/** The REST API under {@code /api/v1}. Start at {@code RestRoutes}. */
@NullMarked
package dev.penstock.server.internal.rest;

import org.jspecify.annotations.NullMarked;
