/** The rows of streams: each one's state, and the versions that stand for its steps. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.step;

import org.jspecify.annotations.NullMarked;
