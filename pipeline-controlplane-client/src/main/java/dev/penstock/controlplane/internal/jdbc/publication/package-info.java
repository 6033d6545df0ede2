/**
 * Decides what readers get. {@code PublishDecision} decides on a run that reports its output; the
 * other ways in are an approval, an adoption and data that arrives from outside.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.publication;

import org.jspecify.annotations.NullMarked;
