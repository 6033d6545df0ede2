/** Authentication, limits and errors for every route. Start at {@code RequestGateway}. */
@NullMarked
package dev.penstock.server.internal.web;

import org.jspecify.annotations.NullMarked;
