// The module `flash`, which gives the unix port what a board has: read-only memory that lies
// outside the heap. `vfs.VfsRom(flash.map(path))` runs the bytecode of an image where it lies.

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "py/objarray.h"
#include "py/runtime.h"

static mp_obj_t flash_map(mp_obj_t path) {
    int file = open(mp_obj_str_get_str(path), O_RDONLY);
    if (file < 0) {
        mp_raise_OSError(errno);
    }
    off_t size = lseek(file, 0, SEEK_END);
    void *memory = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    int error = errno;
    close(file);
    if (memory == MAP_FAILED) {
        mp_raise_OSError(error);
    }
    return mp_obj_new_memoryview('B', size, memory);
}
static MP_DEFINE_CONST_FUN_OBJ_1(flash_map_obj, flash_map);

static const mp_rom_map_elem_t flash_globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR_flash) },
    { MP_ROM_QSTR(MP_QSTR_map), MP_ROM_PTR(&flash_map_obj) },
};
static MP_DEFINE_CONST_DICT(flash_globals, flash_globals_table);

const mp_obj_module_t flash_module = {
    .base = { &mp_type_module },
    .globals = (mp_obj_dict_t *)&flash_globals,
};
MP_REGISTER_MODULE(MP_QSTR_flash, flash_module);
