/* The Stokes parameters of two voltages. It is compiled for the host, and again for a GPU. */
#include <hpfrt/kernel.h>

/* An HPF_FLOAT_COMPLEX, in a form that CUDA takes too. */
typedef struct {
    float re, im;
} voltage;
HPF_FIELD_TYPE(voltage)

HPF_KERNEL(detect)
{
    HPF_FIELDS(box, float, total, linear, diagonal, circular);
    const hpf_field_voltage p = HPF_FIELD(box, 4, voltage), q = HPF_FIELD(box, 5, voltage);

    HPF_FOR(box, (s, c), {
        const float pr = HPF_AT(p, s, c).re, pi = HPF_AT(p, s, c).im;
        const float qr = HPF_AT(q, s, c).re, qi = HPF_AT(q, s, c).im;
        HPF_AT(total, s, c) = (pr * pr + pi * pi) + (qr * qr + qi * qi);
        HPF_AT(linear, s, c) = (pr * pr + pi * pi) - (qr * qr + qi * qi);
        HPF_AT(diagonal, s, c) = 2 * (pr * qr + pi * qi);
        HPF_AT(circular, s, c) = 2 * (pr * qi - pi * qr);
    });
}
