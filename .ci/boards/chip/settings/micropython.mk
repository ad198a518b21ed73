SRC_USERMOD_C += $(USERMOD_DIR)/settings.c
LDFLAGS_USERMOD += -Wl,--wrap=gc_init -Wl,--wrap=mp_reader_try_read_rom
