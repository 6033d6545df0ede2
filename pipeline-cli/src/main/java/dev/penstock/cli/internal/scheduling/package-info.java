/** The commands that preview schedules and launch due runs. Start at {@code DispatchingCommand}. */
@NullMarked
package dev.penstock.cli.internal.scheduling;

import org.jspecify.annotations.NullMarked;
