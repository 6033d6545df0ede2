/** Notices missed deadlines and stale assets. Start at {@code OverdueWatch}. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.overdue;

import org.jspecify.annotations.NullMarked;
