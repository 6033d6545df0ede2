@NullMarked
package dev.penstock.controlplane.internal.jdbc.input;

import org.jspecify.annotations.NullMarked;
