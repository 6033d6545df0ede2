/**
 * A store that is reached through its server. {@code HttpStore} turns each call into a request, and
 * {@code HttpTransport} sends and retries it.
 */
@NullMarked
package dev.penstock.controlplane.internal.http;

import org.jspecify.annotations.NullMarked;
