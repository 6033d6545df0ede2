/**
 * The settings, identity and plug-ins of the process that runs jobs. See {@code WorkerSettings}.
 */
@NullMarked
package dev.penstock.runtime.internal.worker;

import org.jspecify.annotations.NullMarked;
