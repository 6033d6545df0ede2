@NullMarked
package dev.penstock.runtime.internal.scheduling;

import org.jspecify.annotations.NullMarked;
