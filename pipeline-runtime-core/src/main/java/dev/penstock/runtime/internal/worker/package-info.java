@NullMarked
package dev.penstock.runtime.internal.worker;

import org.jspecify.annotations.NullMarked;
