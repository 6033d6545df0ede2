@NullMarked
package dev.penstock.runtime.internal.plugin;

import org.jspecify.annotations.NullMarked;
