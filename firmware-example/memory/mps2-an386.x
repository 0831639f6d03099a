/* The board has 4 MiB of code memory where a product would have flash. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  EXAM : ORIGIN = 0x00040000, LENGTH = 3840K
  RAM : ORIGIN = 0x20000000, LENGTH = 64K
}
