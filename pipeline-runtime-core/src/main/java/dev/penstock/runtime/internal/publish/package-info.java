@NullMarked
package dev.penstock.runtime.internal.publish;

import org.jspecify.annotations.NullMarked;
