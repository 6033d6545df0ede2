@NullMarked
package dev.penstock.runtime.internal.concurrent;

import org.jspecify.annotations.NullMarked;
