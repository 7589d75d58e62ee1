import cv2

from winkcam.capture.frame import Frame


def frame_of(t_s, rgb):
    luma, red, blue = cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb))
    return Frame(t_s, (luma, blue, red), full_range=True)
