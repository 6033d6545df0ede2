@NullMarked
package dev.penstock.controlplane.internal.jdbc.openlineage;

import org.jspecify.annotations.NullMarked;
