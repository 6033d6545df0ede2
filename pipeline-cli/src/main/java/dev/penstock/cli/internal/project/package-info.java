/** Creates projects ({@code InitCommand}), and adds to their definitions ({@code AddCommand}). */
@NullMarked
package dev.penstock.cli.internal.project;

import org.jspecify.annotations.NullMarked;
