@NullMarked
package dev.penstock.runtime.internal.view;

import org.jspecify.annotations.NullMarked;
