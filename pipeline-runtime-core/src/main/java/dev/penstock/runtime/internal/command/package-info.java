/**
 * Runs a wrapped command as a job, and the command after a publish. Start at {@code CommandJob}.
 */
@NullMarked
package dev.penstock.runtime.internal.command;

import org.jspecify.annotations.NullMarked;
