@NullMarked
package dev.penstock.runtime.internal.model.dataset;

import org.jspecify.annotations.NullMarked;
