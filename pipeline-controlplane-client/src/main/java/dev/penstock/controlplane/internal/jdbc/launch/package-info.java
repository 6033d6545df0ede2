/** Finds or opens the run that a request stands for, and claims it. Start at {@code RunLaunch}. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.launch;

import org.jspecify.annotations.NullMarked;
