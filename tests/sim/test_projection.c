#include "support/check.h"

#include "base/random.h"
#include "scene/projection.h"

#include <math.h>

/* From gdaltransform, with the text of projection_proj_string as its target. */
static const struct {
    double middle_longitude, middle_latitude, longitude, latitude, x, z;
} FROM_PROJ[] = {
    {24.94, 60.17, 25.1, 60.05, 8914.4732, -13358.8895},
    {0, 0, 0.3, -0.2, 33395.8232, -22115.0301},
    {179.99, -16.8, -179.9, -16.7, 11731.8914, 11063.4155},
    {-70.6, -33.4, -74, -36, -306760.4104, -293661.8346},
    {15, 90, 100, 89.9, 11126.8977, -973.4774},
    {0, -90, -120, -89.5, -48365.2064, -27923.6649},
    {40, 89.99, -140, 89.95, -0.0000, 6701.6394},
    {7.42, 43.73, 100, 10, 11532455.4309, 1823682.1622},
};

static projector centred_on(double longitude, double latitude) {
    return projector_make(&(projection){true, longitude, latitude});
}

TEST(it_agrees_with_proj_to_a_millimetre) {
    for (size_t i = 0; i < COUNT_OF(FROM_PROJ); i++) {
        const projector plane =
            centred_on(FROM_PROJ[i].middle_longitude, FROM_PROJ[i].middle_latitude);
        double x = 0.0;
        double z = 0.0;
        assert_true(project(&plane, FROM_PROJ[i].longitude, FROM_PROJ[i].latitude, &x, &z));
        assert_true(hypot(x - FROM_PROJ[i].x, z - FROM_PROJ[i].z) < 1e-3);
    }
    char text[PROJ_STRING_BYTES];
    projection_proj_string(&(projection){true, 24.5, -60.25}, text);
    assert_string_equal(text, "+proj=stere +lat_0=-60.25 +lon_0=24.5 +k=1 +x_0=0 +y_0=0 "
                              "+datum=WGS84 +units=m +no_defs");
}

/* Against the ellipsoid's radii of curvature. */
TEST(metres_are_true_at_every_latitude) {
    const double step = 1e-4;
    for (int latitude = -89; latitude <= 89; latitude++) {
        const double sine = sin(latitude * M_PI / 180.0);
        const double squash = 1.0 - 0.00669437999014 * sine * sine;
        const double east = 6378137.0 / sqrt(squash) * cos(latitude * M_PI / 180.0);
        const double north = 6378137.0 * (1.0 - 0.00669437999014) / pow(squash, 1.5);
        const projector plane = centred_on(180.0, latitude);
        double x = 0.0;
        double z = 0.0;
        assert_true(project(&plane, -180.0 + step, latitude, &x, &z));
        assert_true(fabs(x / (east * step * M_PI / 180.0) - 1.0) < 1e-6);
        assert_true(project(&plane, 180.0, latitude + step, &x, &z));
        assert_true(fabs(z / (north * step * M_PI / 180.0) - 1.0) < 1e-6);
    }
}

TEST(the_inverse_returns_to_the_same_place) {
    random_stream random = {7};
    for (int i = 0; i < 5000; i++) {
        const double latitude = i < 200 ? (i % 2 ? 90.0 : -90.0) : random_between(&random, -90, 90);
        const projector plane = centred_on(random_between(&random, -180, 180), latitude);
        const double x = i < 2 ? 0.0 : random_between(&random, -7e5f, 7e5f);
        const double z = i < 2 ? 0.0 : random_between(&random, -7e5f, 7e5f);
        double place[2];
        double back[2];
        unproject(&plane, x, z, &place[0], &place[1]);
        assert_true(fabs(place[0]) <= 180.0);
        assert_true(project(&plane, place[0], place[1], &back[0], &back[1]));
        assert_true(hypot(back[0] - x, back[1] - z) < 1e-6);
    }
}

TEST(places_that_have_no_position_are_refused) {
    const projector plane = centred_on(10.0, 50.0);
    double x = 0.0;
    double z = 0.0;
    assert_false(project(&plane, 10.0, 90.001, &x, &z));
    assert_false(project(&plane, 10.0, NAN, &x, &z));
    assert_false(project(&plane, INFINITY, 50.0, &x, &z));
    assert_false(project(&plane, -170.0, -50.0, &x, &z));
    assert_true(project(&plane, -170.0, -48.4, &x, &z));
    assert_true(hypot(x, z) < 1e9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_proj_to_a_millimetre),
        cmocka_unit_test(metres_are_true_at_every_latitude),
        cmocka_unit_test(the_inverse_returns_to_the_same_place),
        cmocka_unit_test(places_that_have_no_position_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
