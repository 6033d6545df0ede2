@NullMarked
package dev.penstock.controlplane.internal.jdbc.definition;

import org.jspecify.annotations.NullMarked;
