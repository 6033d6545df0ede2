@NullMarked
package dev.penstock.runtime.internal.model.governance;

import org.jspecify.annotations.NullMarked;
