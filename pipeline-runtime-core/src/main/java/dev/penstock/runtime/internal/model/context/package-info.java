@NullMarked
package dev.penstock.runtime.internal.model.context;

import org.jspecify.annotations.NullMarked;
