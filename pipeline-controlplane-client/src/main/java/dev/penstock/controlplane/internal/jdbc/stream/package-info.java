/**
 * The rules of streams: deciding, confirming and voiding steps, their health, and what operators
 * ask of them. Start at {@link dev.penstock.controlplane.internal.jdbc.stream.StepDecision}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.stream;

import org.jspecify.annotations.NullMarked;
