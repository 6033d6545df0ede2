@NullMarked
package dev.penstock.controlplane.internal.jdbc.approval;

import org.jspecify.annotations.NullMarked;
