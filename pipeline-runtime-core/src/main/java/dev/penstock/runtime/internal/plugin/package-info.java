/** Finds what other jars implement, such as stores, sinks and checks. */
@NullMarked
package dev.penstock.runtime.internal.plugin;

import org.jspecify.annotations.NullMarked;
